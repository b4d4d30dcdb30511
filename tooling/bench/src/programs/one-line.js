// The floor of `--help` and `add`: what Node takes to start, print and exit.
console.log('started')
