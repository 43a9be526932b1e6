apiVersion: apps/v1
kind: Deployment
metadata: {name: ladle-worker}
spec:
  replicas: 0
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: ladle-worker}
  template:
    metadata:
      labels: {app: ladle-worker}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: ladle
          args: [worker]
          envFrom:
            - configMapRef: {name: ladle}
          env:
            - {name: LADLE_HOME, value: /var/lib/ladle/home}
            # The only secret that a worker may need.
            - name: LADLE_TEMPORAL_API_KEY
              valueFrom:
                secretKeyRef: {name: ladle, key: LADLE_TEMPORAL_API_KEY, optional: true}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /var/lib/ladle}
      volumes:
        - name: home
          persistentVolumeClaim: {claimName: ladle-home}
