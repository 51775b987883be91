id: customers
version: "2.0.1"
extensions:
  owner: sales-data
  invaractLint:
    job:
      path: customers.py
      env: {EMAIL_SALT: not-the-real-salt}
      params: {salt: not-the-real-salt}
inputs:
  - name: crm
    location: ref://landing-customers
    format: csv
    csv: {header: true, delimiter: ";"}
    schema:
      fields:
        - {name: customer_no, type: string}
        - {name: email, type: string, sensitivityTags: [pii]}
        - {name: country, type: string}
outputs:
  - name: customers
    location: silver.customers
    format: delta
    saveMode: overwrite
    schema:
      fields:
        - {name: customer_id, type: long, required: true}
        - {name: email_token, type: string, sensitivityTags: [pii], constraints: [{type: length, exact: 64}]}
        - {name: country, type: string, constraints: [{type: length, max: 2}]}
rules:
  - {type: forbid_tag_flow, tags: [pii], allowThrough: [sha2]}
