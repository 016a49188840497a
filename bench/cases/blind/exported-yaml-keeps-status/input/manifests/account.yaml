apiVersion: v1
kind: ServiceAccount
metadata:
  name: web
  namespace: apps
