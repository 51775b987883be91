paths: [.]
