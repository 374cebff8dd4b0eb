# yaml-language-server: $schema=leasewatch.schema.json

cluster-name: prod-eu
port: 3000
retention: 14d
external-url: https://leases.example.com
notify-after: 45s

receivers:
  - name: on-call
    type: alertmanager
    url:
      - http://alertmanager-0.alertmanager.monitoring:9093
      - http://alertmanager-1.alertmanager.monitoring:9093

  - name: payments
    type: slack
    url: ${PAYMENTS_SLACK_URL}
    severity: warning
    kinds: [leaderless, renewal-late]
    namespaces: [payments, payments-*]

  - name: tickets
    type: webhook
    url: https://tickets.example.com/hooks/leasewatch
    headers:
      Authorization: Bearer ${TICKETS_TOKEN}
    clusters: [prod-*]
