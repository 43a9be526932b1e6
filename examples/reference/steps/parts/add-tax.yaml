variables:
  rate: {type: decimal, required: true}
steps:
  - {id: in, type: result-input}
  - {id: tax, type: compute, columns: {tax: "price * ${rate}"}}
  - {id: out, type: result-output}
