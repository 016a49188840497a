billing:
  region: eu-west-1
  id: 210987654321
