apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: ladle-home}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 50Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ladle-console}
spec:
  replicas: 1
  # Two versions must not share the stored data, and runs resume after the gap.
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: ladle-console}
  template:
    metadata:
      labels: {app: ladle-console}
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
        - name: console
          image: ladle
          envFrom:
            - configMapRef: {name: ladle}
            - secretRef: {name: ladle}
          env:
            # A folder of its own, since the volume's root belongs to another user.
            - {name: LADLE_HOME, value: /var/lib/ladle/home}
          ports:
            - {name: http, containerPort: 8080}
          startupProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            timeoutSeconds: 5
          # Not readiness: runs go on while the database is away.
          livenessProbe:
            tcpSocket: {port: http}
            failureThreshold: 6
          resources:
            requests: {cpu: "1", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: home, mountPath: /var/lib/ladle}
      volumes:
        - name: home
          persistentVolumeClaim: {claimName: ladle-home}
---
apiVersion: v1
kind: Service
metadata: {name: ladle}
spec:
  selector: {app: ladle-console}
  ports:
    - {name: http, port: 80, targetPort: http}
