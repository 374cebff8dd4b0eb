# Findings as alerts, for those who do not give --alertmanager-url. With both, each pages twice.
# They rest on leasewatch's verdicts, since no one threshold of silence suits every lock.
groups:
  - name: leasewatch-findings
    rules:
      - alert: LeasewatchElectionFailing
        expr: |
          max by (cluster, namespace, lock, kind) (
            leasewatch_election_finding_open{severity="critical"}
            and on (job, instance) leasewatch_build_info{mode="live"}
          )
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.lock }} in {{ $labels.cluster }}: {{ $labels.kind }}.'

      - alert: LeasewatchElectionUnsteady
        expr: |
          max by (cluster, namespace, lock, kind) (
            leasewatch_election_finding_open{severity="warning"}
            and on (job, instance) leasewatch_build_info{mode="live"}
          )
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.namespace }}/{{ $labels.lock }} in {{ $labels.cluster }}: {{ $labels.kind }}.'

      - alert: LeasewatchClusterFailing
        expr: |
          max by (cluster, kind) (
            leasewatch_findings_open{severity="critical", kind=~"shared-stall|blind|expected-lock-missing"} > 0
            and on (job, instance) leasewatch_build_info{mode="live"}
          )
          unless on (cluster, kind) leasewatch_election_finding_open
        for: 30s
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.cluster }}: {{ $labels.kind }}.'

      - alert: LeasewatchNodeLeasesLeaking
        expr: |
          max by (cluster) (
            leasewatch_node_leases_orphaned - leasewatch_node_leases_orphaned offset 6h >= 10
            and on (job, instance) leasewatch_build_info{mode="live"}
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.cluster }} has {{ $value }} more orphaned node leases than six hours ago.'
