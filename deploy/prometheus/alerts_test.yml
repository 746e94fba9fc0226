# promtool test rules alerts_test.yml
#
# Beside what should fire is a near miss that should not.
rule_files: [alerts.yml]

tests:
  - name: one replica goes, then the other
    interval: 1m
    input_series:
      - {series: 'up{job="skulk",instance="a"}', values: 1x4 0x40}
      - {series: 'up{job="skulk",instance="b"}', values: 1x19 0x25}
      - {series: 'up{job="other",instance="c"}', values: 0x45}
    alert_rule_test:
      - {eval_time: 14m, alertname: SkulkReplicaDown}
      - eval_time: 15m
        alertname: SkulkReplicaDown
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a}
            exp_annotations: {summary: a does not answer Prometheus.}
      - {eval_time: 21m, alertname: SkulkDown}
      - eval_time: 22m
        alertname: SkulkDown
        exp_alerts:
          - exp_labels: {severity: critical, job: skulk}
            exp_annotations: {summary: No replica that serves clients is up.}
      - {eval_time: 40m, alertname: SkulkReplicaDown}

  - name: only a worker is left to scrape
    interval: 1m
    input_series:
      - {series: 'up{job="skulk",instance="a",component="workers"}', values: 1x5}
      - {series: 'up{job="other",instance="c"}', values: 1x5}
    alert_rule_test:
      - eval_time: 2m
        alertname: SkulkDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No replica that serves clients is up.}

  - name: a crash loop is not an upgrade
    interval: 1m
    input_series:
      - {series: 'process_cpu_seconds_total{job="skulk",instance="a"}', values: 1 9 1 9 1 9 1}
      - {series: 'process_cpu_seconds_total{job="skulk",instance="b"}', values: 7 8 9 1 2 3 4}
    alert_rule_test:
      - eval_time: 6m
        alertname: SkulkReplicaRestarting
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a}
            exp_annotations: {summary: a restarted 3 times in 30 minutes.}

  - name: the store blinks, then goes
    interval: 1m
    input_series:
      - {series: 'skulk_store_up{job="skulk",instance="a"}', values: 1 0 1 1 0x20}
      - {series: 'skulk_queue_depth{job="skulk",instance="a"}', values: 5 NaN 5 5 NaN+0x20}
      - {series: 'skulk_queue_oldest_age_seconds{job="skulk",instance="a"}', values: NaN+0x24}
      - {series: 'skulk_workers{job="skulk",instance="a"}', values: 0x24}
    alert_rule_test:
      - {eval_time: 1m, alertname: SkulkStoreDown}
      - eval_time: 5m
        alertname: SkulkStoreDown
        exp_alerts:
          - exp_labels: {severity: critical, job: skulk, instance: a}
            exp_annotations: {summary: a cannot reach the store.}
      - {eval_time: 20m, alertname: SkulkNoWorkers}
      - {eval_time: 20m, alertname: SkulkQueueSlow}

  - name: the store takes no writes from one replica, and failed another once
    interval: 1m
    input_series:
      - {series: 'skulk_store_up{job="skulk",instance="a"}', values: 1x20}
      - {series: 'skulk_store_errors_total{job="skulk",instance="a"}', values: 0+1x20}
      - {series: 'skulk_store_up{job="skulk",instance="b"}', values: 1x20}
      - {series: 'skulk_store_errors_total{job="skulk",instance="b"}', values: 0 0 1x18}
    alert_rule_test:
      - eval_time: 8m
        alertname: SkulkStoreFailing
        exp_alerts:
          - exp_labels: {severity: critical, job: skulk, instance: a}
            exp_annotations: {summary: "The store answers a, but fails its calls."}

  - name: a rollout is stuck, and staging is ahead
    interval: 1m
    input_series:
      - {series: 'skulk_build_info{job="skulk",instance="a",engine_version="1"}', values: 1x130}
      - {series: 'skulk_build_info{job="skulk",instance="b",engine_version="2"}', values: 1x130}
      - {series: 'skulk_build_info{job="skulk-qa",instance="c",engine_version="3"}', values: 1x130}
      - {series: 'skulk_build_info{job="skulk-qa",instance="d",engine_version="3"}', values: 1x130}
    alert_rule_test:
      - {eval_time: 119m, alertname: SkulkEnginesDiffer}
      - eval_time: 120m
        alertname: SkulkEnginesDiffer
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk}
            exp_annotations: {summary: The replicas run 2 engine versions.}

  - name: bad tokens stay, and a certificate is briefly ahead of its key
    interval: 1m
    input_series:
      - {series: 'skulk_reload_failed{job="skulk",instance="a",what="tokens"}', values: 1x5}
      - {series: 'skulk_reload_failed{job="skulk",instance="a",what="tls"}', values: 0x4 1}
    alert_rule_test:
      - eval_time: 5m
        alertname: SkulkReloadFailed
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a, what: tokens}
            exp_annotations: {summary: a cannot use its new tokens files.}

  - name: certificates with 13 and 15 days left
    interval: 1m
    input_series:
      - series: skulk_certificate_expiry_timestamp_seconds{job="skulk",instance="a"}
        values: 1123200x5
      - series: skulk_certificate_expiry_timestamp_seconds{job="skulk",instance="b"}
        values: 1296000x5
    alert_rule_test:
      - eval_time: 5m
        alertname: SkulkCertificateExpiring
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a}
            exp_annotations: {summary: The certificate of a has 13 days left.}

  - name: the only worker goes, and the queue is counted once
    interval: 1m
    input_series:
      - {series: 'skulk_queue_depth{job="skulk",instance="a"}', values: 7x20}
      - {series: 'skulk_queue_depth{job="skulk",instance="b"}', values: 7x20}
      - {series: 'skulk_workers{job="skulk",instance="a"}', values: 0x20}
      - {series: 'skulk_workers{job="skulk",instance="b"}', values: 0x20}
      - {series: 'skulk_workers{job="skulk",instance="c"}', values: 2x9 stale}
    alert_rule_test:
      - {eval_time: 14m, alertname: SkulkNoWorkers}
      - eval_time: 15m
        alertname: SkulkNoWorkers
        exp_alerts:
          - exp_labels: {severity: critical, job: skulk}
            exp_annotations: {summary: "7 jobs wait, and no replica runs jobs."}

  - name: the queue ages, though one replica cannot see it
    interval: 1m
    input_series:
      - {series: 'skulk_queue_oldest_age_seconds{job="skulk",instance="a"}', values: NaN+0x20}
      - {series: 'skulk_queue_oldest_age_seconds{job="skulk",instance="b"}', values: 0+60x20}
      - {series: 'skulk_queue_oldest_age_seconds{job="skulk",instance="c"}', values: 0+60x20}
    alert_rule_test:
      - {eval_time: 15m, alertname: SkulkQueueSlow}
      - eval_time: 16m
        alertname: SkulkQueueSlow
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk}
            exp_annotations: {summary: A job has waited 16m 0s.}

  - name: many analyses fail, and the only training
    interval: 1m
    input_series:
      - {series: 'skulk_jobs_total{job="skulk",kind="analysis",state="failed"}', values: 0+1x30}
      - {series: 'skulk_jobs_total{job="skulk",kind="analysis",state="succeeded"}', values: 0+3x30}
      - {series: 'skulk_jobs_total{job="skulk",kind="analysis",state="cancelled"}', values: 0+9x30}
      - {series: 'skulk_jobs_total{job="skulk",kind="training",state="failed"}', values: 0x9 1x20}
    alert_rule_test:
      - eval_time: 30m
        alertname: SkulkJobsFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, kind: analysis}
            exp_annotations: {summary: 25% of analysis jobs fail.}

  - name: one worker dies, and later another keeps freezing
    interval: 1m
    input_series:
      - {series: 'skulk_jobs_recovered_total{job="skulk",instance="a"}', values: 0x9 2x39 2+1x9}
      - {series: 'skulk_leases_lost_total{job="skulk",instance="a"}', values: 0x49 1x9}
      - {series: 'skulk_leases_lost_total{job="skulk",instance="b"}', values: 0x49 0+1x9}
    alert_rule_test:
      - {eval_time: 30m, alertname: SkulkJobsInterrupted}
      - eval_time: 55m
        alertname: SkulkJobsInterrupted
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk}
            exp_annotations: {summary: Jobs keep losing their workers.}
      - eval_time: 55m
        alertname: SkulkLeasesLost
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: b}
            exp_annotations: {summary: b keeps losing the leases of its jobs.}

  - name: ticks are slow on one replica, then fail, and another replica is idle
    interval: 1m
    input_series:
      - series: skulk_tick_duration_seconds_count{job="skulk",instance="a",transport="stream"}
        values: 0+900x40
      - series: skulk_tick_duration_seconds_count{job="skulk",instance="a",transport="unary"}
        values: 0+100x40
      - series: skulk_tick_duration_seconds_count{job="skulk",instance="b",transport="stream"}
        values: 0+1000x40
      - series: skulk_tick_duration_seconds_count{job="skulk",instance="c",transport="stream"}
        values: 0x40
      - {series: 'skulk_ticks_slow_total{job="skulk",instance="a"}', values: 0+20x40}
      - {series: 'skulk_ticks_slow_total{job="skulk",instance="b"}', values: 0+5x40}
      - {series: 'skulk_ticks_slow_total{job="skulk",instance="c"}', values: 0x40}
      - series: skulk_ticks_failed_total{job="skulk",instance="a",transport="stream"}
        values: 0+80x19 1720+200x20
    alert_rule_test:
      - eval_time: 15m
        alertname: SkulkTicksSlow
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a}
            exp_annotations: {summary: 2% of ticks on a are slow.}
      - {eval_time: 19m, alertname: SkulkTicksFailing}
      - eval_time: 40m
        alertname: SkulkTicksFailing
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk}
            exp_annotations: {summary: 10% of ticks fail.}

  - name: clients err, and later the server does
    interval: 1m
    input_series:
      - {series: 'skulk_rpcs_total{job="skulk",code="OK"}', values: 0+50x40}
      - {series: 'skulk_rpcs_total{job="skulk",code="INVALID_ARGUMENT"}', values: 0+45x40}
      - {series: 'skulk_rpcs_total{job="skulk",code="INTERNAL"}', values: _x20 5+5x20}
    alert_rule_test:
      - {eval_time: 19m, alertname: SkulkServerErrors}
      - eval_time: 40m
        alertname: SkulkServerErrors
        exp_alerts:
          - exp_labels: {severity: critical, job: skulk}
            exp_annotations: {summary: 5% of calls fail through no fault of theirs.}

  - name: one lane is nearly full
    interval: 1m
    input_series:
      - {series: 'skulk_calls_in_flight{job="skulk",instance="a",lane="streams"}', values: 1800x15}
      - {series: 'skulk_calls_limit{job="skulk",instance="a",lane="streams"}', values: 2000x15}
      - {series: 'skulk_calls_in_flight{job="skulk",instance="a",lane="calls"}', values: 50x15}
      - {series: 'skulk_calls_limit{job="skulk",instance="a",lane="calls"}', values: 64x15}
    alert_rule_test:
      - eval_time: 15m
        alertname: SkulkNearLimit
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a, lane: streams}
            exp_annotations: {summary: a is at 90% of its limit on streams.}

  - name: refusals that last, and those that come in a burst or a trickle
    interval: 1m
    input_series:
      - {series: 'skulk_refusals_total{job="skulk",reason="new_match"}', values: 0+60x20}
      - {series: 'skulk_refusals_total{job="skulk",reason="overload"}', values: 0x2 500x17}
      - {series: 'skulk_refusals_total{job="skulk",reason="rate"}', values: 0+60x20}
      - {series: 'skulk_refusals_total{job="skulk",reason="scope"}', values: 0+1x20}
    alert_rule_test:
      - eval_time: 8m
        alertname: SkulkOverloaded
        exp_alerts:
          - exp_labels: {severity: critical, job: skulk, reason: new_match}
            exp_annotations: {summary: Calls are refused for lack of room (new_match).}
      - eval_time: 20m
        alertname: SkulkClientsRefused
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, reason: rate}
            exp_annotations: {summary: Clients keep being refused (rate).}

  - name: one cache churns, and another only warms
    interval: 1m
    input_series:
      - {series: 'skulk_cache_misses_total{job="skulk",instance="a",kind="table"}', values: 0+3x40}
      - series: skulk_cache_misses_total{job="skulk",instance="b",kind="table"}
        values: 0+9x5 45x34
    alert_rule_test:
      - eval_time: 40m
        alertname: SkulkCacheTooSmall
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a, kind: table}
            exp_annotations: {summary: a keeps building tables.}

  - name: pins stay cold on one replica
    interval: 1m
    input_series:
      - {series: 'skulk_pins_cold{job="skulk",instance="a"}', values: 2x10}
      - {series: 'skulk_pins_cold{job="skulk",instance="b"}', values: 2x3 0x6}
    alert_rule_test:
      - eval_time: 10m
        alertname: SkulkPinsCold
        exp_alerts:
          - exp_labels: {severity: warning, job: skulk, instance: a}
            exp_annotations: {summary: a could not warm 2 pinned levels.}
