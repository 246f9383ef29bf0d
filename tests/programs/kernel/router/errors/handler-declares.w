[[teardown(on)]] function handler() {}  // expect-error: bad-attribute
