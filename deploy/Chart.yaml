apiVersion: v2
name: leasewatch
description: A dashboard for Kubernetes lease health
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.25.0-0'
keywords: [lease, leader-election, monitoring]
