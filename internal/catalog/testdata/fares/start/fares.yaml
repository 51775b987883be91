id: fares
version: "1.0.0"
inputs:
  - name: sales
    location: raw.sales
    schema:
      fields:
        - {name: route, type: string}
        - {name: price, type: double}
outputs:
  - name: fares
    location: gold.fares
    schema:
      fields:
        - {name: route, type: string}
        - {name: fare, type: double}
