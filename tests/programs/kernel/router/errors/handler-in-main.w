main {
[[teardown(on)]] {} }  // expect-error: bad-attribute
