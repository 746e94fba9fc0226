# docs/alerts.md says what to do about each. The label job names an installation: the replicas
# that share a store. They all report the same queue, hence max.
groups:
  - name: skulk-replicas
    rules:
      - alert: SkulkDown
        expr: |
          max by (job) (up{job=~"skulk.*", component!="workers"}) == 0
          or absent(up{job=~"skulk.*", component!="workers"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica that serves clients is up.

      - alert: SkulkReplicaDown
        expr: up{job=~"skulk.*"} == 0 and on (job) max by (job) (up) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} does not answer Prometheus."

      - alert: SkulkReplicaRestarting
        expr: resets(process_cpu_seconds_total{job=~"skulk.*"}[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 30 minutes."

      - alert: SkulkStoreDown
        expr: skulk_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach the store."

      - alert: SkulkStoreFailing
        expr: increase(skulk_store_errors_total[5m]) > 0 and skulk_store_up == 1
        for: 6m
        labels: {severity: critical}
        annotations:
          summary: "The store answers {{ $labels.instance }}, but fails its calls."

      - alert: SkulkEnginesDiffer
        expr: count by (job) (count by (job, engine_version) (skulk_build_info)) > 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: The replicas run {{ $value }} engine versions.

      - alert: SkulkReloadFailed
        expr: skulk_reload_failed == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot use its new {{ $labels.what }} files."

      - alert: SkulkCertificateExpiring
        expr: (skulk_certificate_expiry_timestamp_seconds - time()) / 86400 < 14
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            The certificate of {{ $labels.instance }} has {{ printf "%.0f" $value }} days left.

  - name: skulk-jobs
    rules:
      - alert: SkulkNoWorkers
        expr: max by (job) (skulk_queue_depth) > 0 and sum by (job) (skulk_workers) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} jobs wait, and no replica runs jobs."

      - alert: SkulkQueueSlow
        expr: max by (job) (skulk_queue_oldest_age_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A job has waited {{ humanizeDuration $value }}.

      - alert: SkulkJobsFailing
        expr: |
          sum by (job, kind) (increase(skulk_jobs_total{state="failed"}[30m]))
            / sum by (job, kind) (increase(skulk_jobs_total{state!="cancelled"}[30m])) > 0.1
          and sum by (job, kind) (increase(skulk_jobs_total{state="failed"}[30m])) >= 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ humanizePercentage $value }} of {{ $labels.kind }} jobs fail."

      - alert: SkulkJobsInterrupted
        expr: sum by (job) (increase(skulk_jobs_recovered_total[30m])) >= 3
        labels: {severity: warning}
        annotations:
          summary: Jobs keep losing their workers.

      - alert: SkulkLeasesLost
        expr: increase(skulk_leases_lost_total[30m]) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps losing the leases of its jobs."

  - name: skulk-queries
    rules:
      - alert: SkulkTicksSlow
        expr: |
          sum by (job, instance) (rate(skulk_ticks_slow_total[5m]))
            / sum by (job, instance) (rate(skulk_tick_duration_seconds_count[5m])) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ humanizePercentage $value }} of ticks on {{ $labels.instance }} are slow."

      - alert: SkulkTicksFailing
        expr: |
          sum by (job) (rate(skulk_ticks_failed_total[5m]))
            / sum by (job) (rate(skulk_tick_duration_seconds_count[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ humanizePercentage $value }} of ticks fail."

      # A status has no series until a call ends with it, hence the zero.
      - alert: SkulkServerErrors
        expr: |
          (
            sum by (job) (rate(skulk_rpcs_total{code=~"INTERNAL|UNKNOWN|DATA_LOSS"}[5m]))
              or 0 * sum by (job) (rate(skulk_rpcs_total[5m]))
          ) / sum by (job) (rate(skulk_rpcs_total[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ humanizePercentage $value }} of calls fail through no fault of theirs."

      - alert: SkulkNearLimit
        expr: skulk_calls_in_flight / skulk_calls_limit > 0.8
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.instance }} is at {{ humanizePercentage $value }} of its limit on
            {{ $labels.lane }}.

      - alert: SkulkOverloaded
        expr: |
          sum by (job, reason) (rate(skulk_refusals_total{reason=~"overload|new_match"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Calls are refused for lack of room ({{ $labels.reason }}).

      - alert: SkulkClientsRefused
        expr: |
          sum by (job, reason) (rate(skulk_refusals_total{reason!~"overload|new_match"}[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Clients keep being refused ({{ $labels.reason }}).

      - alert: SkulkCacheTooSmall
        expr: increase(skulk_cache_misses_total{kind="table"}[10m]) > 10
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps building tables."

      - alert: SkulkPinsCold
        expr: skulk_pins_cold > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not warm {{ $value }} pinned levels."
