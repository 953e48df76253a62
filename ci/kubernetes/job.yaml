# Gates one node. Fill in the four variables, and create it once for each node:
#
#   NODE=gpu017 GPUS=8 ROLLOUT=nvidia-590 IMAGE=clgate:0.2.0 envsubst <job.yaml | kubectl create -f -
#
# The claim clgate-results is ReadWriteMany. It holds the baseline in approved/, and gets ROLLOUT/NODE/.
apiVersion: batch/v1
kind: Job
metadata:
  generateName: clgate-
  labels:
    app.kubernetes.io/name: clgate
    clgate/rollout: "${ROLLOUT}"
spec:
  # A block is an answer, and is not tried again.
  backoffLimit: 0
  activeDeadlineSeconds: 14400
  ttlSecondsAfterFinished: 604800
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      # Through the scheduler, which waits until the node's GPUs are free.
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchFields:
                  - {key: metadata.name, operator: In, values: ["${NODE}"]}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
        # A node stays cordoned from its upgrade until it is approved.
        - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
      securityContext:
        runAsNonRoot: true
        fsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: clgate
          image: "${IMAGE}"
          args:
            - run
            - --host-name=${NODE}
            - --expect-device=gpu:${GPUS}
            - --baseline=/results/approved
            - --out=/results/${ROLLOUT}/${NODE}
          resources:
            requests: {cpu: "3", memory: 8Gi}
            limits:
              nvidia.com/gpu: "${GPUS}"
          # The verdict then shows in `kubectl describe pod`.
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: clgate-results}
