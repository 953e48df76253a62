#!/usr/bin/env bash
# Checks the recipes that cannot be run here; docs/recipes.md says what each validator sees. Needs micromamba and npm.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/machine.sh

install_packages shellcheck openssl gettext-base
actionlint=$(conda_tool actionlint actionlint)/bin/actionlint
check_schema=$(conda_tool check-jsonschema check-jsonschema)/bin/check-jsonschema
promtool=$(unpacked_promtool)
etcd=$(conda_tool etcd etcd)/bin/etcd
apiserver=$(conda_tool kubernetes-server kubernetes-server)/bin/kube-apiserver
kubectl=$(conda_tool kubernetes-client kubernetes-client)/bin/kubectl

"$promtool" check rules ci/prometheus/alerts.yml
"$promtool" test rules ci/prometheus/alerts_test.yml
"$actionlint" -config-file ci/github/actionlint.yaml ci/github/nightly.yml
"$check_schema" --builtin-schema vendor.github-workflows ci/github/nightly.yml
"$check_schema" --builtin-schema vendor.gitlab-ci ci/gitlab/nightly.yml
# It exits 0 after warnings, and prints nothing for a clean file.
problems=$(npm exec --yes --package dockerfile-utils@0.16.3 -- dockerfile-utils lint ci/kubernetes/Containerfile) ||
  problems+=" (the linter failed)"
[[ -z $problems ]] || {
  echo "$problems"
  exit 1
}

# An API server of our own, on loopback and with no node, judges the job as a cluster's would.
work=$(mktemp -d)
daemons=()
stop() {
  # Neither has anything to save, and the server is slow to end without etcd.
  ((${#daemons[@]} == 0)) || kill -KILL "${daemons[@]}"
  wait 2>/dev/null
  rm -rf "$work"
}
trap stop EXIT
port=${CLGATE_PORT:-26443}
token=$(openssl rand -hex 16)
echo "$token,validator,1,system:masters" >"$work/tokens"
openssl genrsa -out "$work/key" 2048 2>/dev/null
store=http://127.0.0.1:$((port + 1))
"$etcd" --data-dir "$work/etcd" --listen-client-urls "$store" --advertise-client-urls "$store" \
  --listen-peer-urls "http://127.0.0.1:$((port + 2))" &>"$work/log" &
daemons+=($!)
"$apiserver" --etcd-servers "$store" --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$port" \
  --endpoint-reconciler-type none --cert-dir "$work" --token-auth-file "$work/tokens" --authorization-mode RBAC \
  --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer validator \
  --service-account-key-file "$work/key" --service-account-signing-key-file "$work/key" &>>"$work/log" &
daemons+=($!)
ask() {
  "$kubectl" --kubeconfig /dev/null --cache-dir "$work/cache" --server "https://127.0.0.1:$port" \
    --certificate-authority "$work/apiserver.crt" --token "$token" "$@"
}
deadline=$((SECONDS + 180))
until ask label namespace default pod-security.kubernetes.io/warn=restricted &>>"$work/log"; do
  ((SECONDS < deadline)) || {
    tail "$work/log"
    exit 1
  }
  sleep 3
done
NODE=gpu017 GPUS=8 ROLLOUT=nvidia-590 IMAGE=clgate:0.2.0 envsubst <ci/kubernetes/job.yaml |
  ask create --dry-run=server --validate=strict --warnings-as-errors -f -
echo "The recipes pass their validators."
