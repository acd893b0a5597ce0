# A nightly export, such as ../orders.csv. A column that appears next month is secret until it is listed here.
csv:
  public: [sku, qty, price, status, note]
others: secret

# These apply inside the public columns.
detect: all
keywords: [Bluefinch]
