id: letters
version: "1.0.0"
inputs:
  - name: calls
    location: PORT.Calls
    schema: {fields: [{name: master, type: struct, properties: [{name: name, type: string}]}]}
outputs:
  - {name: letters, location: port.letters}
