#pragma teardown on
{}
#pragma teardown on
{}  // expect-error: bad-attribute
