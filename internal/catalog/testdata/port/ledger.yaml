id: ledger
version: "1.0.0"
extensions: {owner: harbour-finance}
inputs:
  - {name: calls, location: port.calls}
  - name: rebates
    location: port.rebates
    schema: {fields: [{name: ship, type: string}, {name: rebate, type: double}]}
outputs:
  - name: ledger
    location: abfss://books@port.dfs.core.windows.net/ledger
    format: csv
    schema: {fields: [{name: ship, type: string}, {name: due, type: double}, {name: masters, type: long}]}
