sources:
  - name: office
    schema: raw
    tables:
      - name: calls
        description: One row for each ship that calls.
        config:
          loaded_at_field: arrived_at
          freshness:
            warn_after: {count: 12, period: hour}
            error_after: {count: 48, period: hour}
        columns:
          - {name: call_id, data_type: bigint, data_tests: [not_null, unique]}
          - {name: berth, data_type: bigint}
          - {name: master, data_type: varchar(80), description: Who commands the ship., config: {tags: [pii]}}
          - {name: cents, data_type: bigint}
          - {name: state, data_type: string}
          - {name: arrived_at, data_type: timestamp}
