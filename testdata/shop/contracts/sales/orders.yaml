id: orders
version: "1.2.0"
extensions: {owner: sales-data}
inputs:
  - name: checkouts
    location: raw.checkouts
    type: SOURCE
    schema:
      fields:
        - {name: order_id, type: long}
        - {name: customer_id, type: long}
        - {name: amount, type: double}
        - {name: currency, type: string}
        - {name: placed_at, type: timestamp}
outputs:
  - name: orders
    location: silver.orders
    format: delta
    saveMode: overwrite
    schema:
      fields:
        - {name: order_id, type: long, required: true}
        - {name: customer_id, type: long, required: true}
        - {name: amount, type: double, constraints: [{type: range, gte: 0}]}
        - {name: currency, type: string, constraints: [{type: oneOf, values: [EUR, GBP, USD]}]}
        - {name: order_day, type: date}
