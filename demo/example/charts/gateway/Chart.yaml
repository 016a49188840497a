apiVersion: v2
name: gateway
version: 0.9.2
