id: people
version: "1.0.0"
inputs:
  - name: people
    location: lake/people
    format: parquet
    schema:
      fields:
        - {name: email, type: string, sensitivityTags: [pii]}
        - {name: city, type: string}
  - name: runs
    location: raw.runs
    schema:
      fields:
        - {name: id, type: long}
outputs:
  - name: added
    location: gold.added
    schema:
      fields:
        - {name: email, type: string}
        - {name: city, type: string, partitioned: true}
  - {name: hidden, location: gold.hidden}
  - {name: renamed, location: gold.renamed}
  - {name: counted, location: gold.counted}
