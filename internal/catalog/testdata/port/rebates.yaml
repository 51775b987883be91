id: rebates
version: "1.0.0"
inputs:
  - name: ledger
    location: abfss://books@port.dfs.core.windows.net/ledger
    format: csv
    schema: {fields: [{name: vessel, type: string}, {name: paid, type: double}, {name: crew, type: long}]}
outputs:
  - name: rebates
    location: port.rebates
    schema: {fields: [{name: ship, type: string}, {name: rebate, type: double}]}
