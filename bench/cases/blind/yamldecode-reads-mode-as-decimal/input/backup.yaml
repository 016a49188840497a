apiVersion: v1
kind: ServiceAccount
metadata:
  name: backup
  namespace: data
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: backup
  namespace: data
spec:
  schedule: "0 3 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
            - name: backup
              image: registry.example.com/backup:3.1.0
          volumes:
            - name: ssh
              secret:
                secretName: backup-ssh
                defaultMode: 0400
