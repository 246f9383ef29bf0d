#pragma teardown  // expect-error: bad-attribute
{}
