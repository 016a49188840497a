# From a namespace label to the values of it that may connect.
trustedNamespaces: {}
