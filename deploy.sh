#!/usr/bin/env bash
# Deploys the service to Cloud Run. Running it again updates the service and keeps its key.
set -euo pipefail

if (($# < 1 || $# > 2)) || [[ $1 == -* ]]; then
  echo "Usage: ./deploy.sh PROJECT_ID [REGION]    The region is europe-west1 by default." >&2
  exit 2
fi
if ! command -v gcloud >/dev/null; then
  echo "This needs gcloud. Cloud Shell has it: https://shell.cloud.google.com" >&2
  exit 1
fi
cd "$(dirname "$0")"

project=$1
region=${2:-europe-west1}
service=som-sheets
secret=$service-key
# Accounts of our own: the default one has no role in new organisations, and too many in old ones.
account_domain=${project#*:}.iam.gserviceaccount.com
[[ $project != *:* ]] || account_domain=${project#*:}.${project%:*}.iam.gserviceaccount.com
runner=$service-runner@$account_domain
builder=$service-builder@$account_domain

cloud() { gcloud "$@" --project="$project" --quiet; }

# New accounts and roles take a minute or two to reach all of Google's servers.
retry() {
  local attempts=$1 seconds=$2
  shift 2
  until "$@"; do
    ((--attempts)) || return 1
    echo "Trying again in $seconds s, in case a new permission has not arrived yet." >&2
    sleep "$seconds"
  done
}

# The key of a service that holds it in a plain variable. Its users stay connected.
plain_key() {
  cloud run services list --region="$region" --format=json | python3 -c '
import json, sys
for service in json.load(sys.stdin):
    if service["metadata"]["name"] == sys.argv[1]:
        for variable in service["spec"]["template"]["spec"]["containers"][0].get("env", []):
            if variable["name"] == "SOM_SERVICE_KEY":
                print(variable.get("value", ""))' "$service"
}

echo "Enabling the services in $project. It must have billing."
cloud services enable run.googleapis.com cloudbuild.googleapis.com \
  artifactregistry.googleapis.com secretmanager.googleapis.com iam.googleapis.com

echo "Setting up the accounts that build and run the service."
for account in "$builder" "$runner"; do
  cloud iam service-accounts describe "$account" >/dev/null 2>&1 ||
    cloud iam service-accounts create "${account%@*}"
done
retry 8 15 cloud projects add-iam-policy-binding "$project" \
  --member="serviceAccount:$builder" --role=roles/run.builder --condition=None >/dev/null

echo "Keeping the service key in Secret Manager."
old_key=$(plain_key)
cloud secrets describe "$secret" >/dev/null 2>&1 ||
  cloud secrets create "$secret" --replication-policy=user-managed --locations="$region"
# If this look-up fails the script stops, so a key is never replaced by mistake.
version=$(cloud secrets versions list "$secret" --limit=1 --format='value(name)')
if [[ -z $version ]]; then
  key=${old_key:-$(openssl rand -hex 32)}
  printf %s "$key" | cloud secrets versions add "$secret" --data-file=-
fi
retry 8 15 cloud secrets add-iam-policy-binding "$secret" \
  --member="serviceAccount:$runner" --role=roles/secretmanager.secretAccessor >/dev/null

echo "Building and deploying. This takes a few minutes."
# The key keeps strangers out. New organisations forbid --allow-unauthenticated.
retry 3 60 cloud run deploy "$service" --source=. --region="$region" --no-invoker-iam-check \
  --build-service-account="projects/$project/serviceAccounts/$builder" \
  --service-account="$runner" --update-secrets="SOM_SERVICE_KEY=$secret:latest" \
  ${old_key:+"--remove-env-vars=SOM_SERVICE_KEY"} \
  --concurrency=4 --cpu=2 --memory=4Gi --timeout=300 --max-instances=3
address=$(cloud run services describe "$service" --region="$region" --format='value(status.url)')

cat <<NEXT

The service is at $address

Next:
1. Show its key:
     gcloud secrets versions access latest --secret=$secret --project=$project; echo
2. Open the address in a browser, and add the script to a spreadsheet as its page says.
3. Choose SOM > Connect to service, and give it the key.
NEXT
