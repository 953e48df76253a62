# Gates one node. Fill in the four variables, and create it once for each node:
#
#   NODE=gpu017 GPUS=8 ROLLOUT=nvidia-590 IMAGE=clgate:0.2.0 envsubst <job.yaml | kubectl create -f -
#
# The claim clgate-results is ReadWriteMany. It holds the baseline in approved/, and gets ROLLOUT/NODE/.
# For other cards, replace nvidia.com/gpu by amd.com/gpu or gpu.intel.com/i915, and add the node's render group to
# supplementalGroups. Where NVIDIA's runtime is not the default one, add its runtimeClassName.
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
  # But an eviction or a preemption is none.
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
  # This includes the wait for the node's GPUs, so it leaves four hours beyond the pod's own limit.
  activeDeadlineSeconds: 21600
  ttlSecondsAfterFinished: 604800
  template:
    spec:
      restartPolicy: Never
      activeDeadlineSeconds: 7200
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
        # Otherwise each pod would walk through all earlier results, to change their group.
        fsGroupChangePolicy: OnRootMismatch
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
            # A core and 10 GB for each card.
            requests: {cpu: "${GPUS}", memory: "${GPUS}0G"}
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
