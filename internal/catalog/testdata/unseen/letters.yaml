id: letters
version: "1.0.0"
inputs:
  - {name: renamed, location: gold.renamed, schema: {fields: [{name: contact, type: string}]}}
  - name: crews
    location: raw.crews
    schema:
      fields:
        - {name: master, type: "struct<name:string,rank:string>"}
        - {name: hands, type: array<string>}
        - {name: aboard, type: boolean}
        - {name: since, type: date}
outputs:
  - {name: letters, location: gold.letters}
  - {name: crews, location: gold.crews}
