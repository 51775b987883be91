id: calls
version: "1.0.0"
extensions: {owner: harbour-office}
inputs:
  - name: arrivals
    location: s3a://lake/raw/arrivals
    format: parquet
    description: One row for each ship that calls.
    schema:
      fields:
        - {name: ship, type: string}
        - {name: tons, type: double}
        - {name: flag, type: string}
        - {name: at, type: timestamp}
        - name: master
          type: struct
          properties:
            - {name: name, type: string, sensitivityTags: [pii]}
            - {name: rank, type: string}
outputs:
  - name: calls
    location: port.calls
    schema:
      fields:
        - {name: ship, type: string}
        - {name: fee, type: double}
        - {name: earlier_tons, type: double}
        - {name: token, type: string}
        - name: master
          type: struct
          properties:
            - {name: name, type: string}
            - {name: rank, type: string}
