# Four shards as an indexed Job. A pod that is evicted goes on from its folder on the shared volume.
# When the Job is complete, run this in a pod that mounts the same volume:
#   omk-ci batch merge /results/omk-nightly/shard-* --out /results/omk-nightly/merged
# The nodes' kernel needs Landlock, and the container runtime's seccomp profile must allow it.
apiVersion: batch/v1
kind: Job
metadata:
  name: omk-nightly # names the results' folder: use a new one for each batch
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimit: 8
  podFailurePolicy:
    rules:
      - action: FailJob # bad input, or a bad key: another pod would fare no better
        onExitCodes: {operator: In, values: [2, 3]}
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      containers:
        - name: shard
          image: IMAGE # PLACEHOLDER: holds omk-ci, git, Kimi, your toolchain, and a full clone at /repo
          workingDir: /repo
          command:
            - sh
            - -c
            - |
              shard=$((JOB_COMPLETION_INDEX + 1)) # Kubernetes counts from 0
              exec omk-ci batch --suite benchmark/suite.yaml --shard "$shard/4" --out "/results/$JOB_NAME/shard-$shard"
          env:
            - name: JOB_NAME
              valueFrom: {fieldRef: {fieldPath: "metadata.labels['job-name']"}}
            - name: KIMI_API_KEY
              valueFrom: {secretKeyRef: {name: kimi, key: api-key}}
          volumeMounts:
            - {name: results, mountPath: /results}
      volumes:
        - name: results
          persistentVolumeClaim: {claimName: omk-results} # ReadWriteMany, with file locks
