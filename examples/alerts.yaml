# Prometheus rules for servers and watchers that run with --metrics and are scraped as the job "sieve".
# Add this file to rule_files, and fit the times to your schedule.
groups:
  - name: sieve
    rules:
      - alert: SieveDown
        expr: up{job="sieve"} == 0
        for: 5m
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SieveUnhealthy
        expr: sieve_healthy == 0
        for: 10m
        annotations:
          summary: "{{ $labels.instance }} cannot do its work. Its /healthz and its log say why."

      - alert: SieveFileWaitsTooLong
        expr: sieve_watch_oldest_waiting_age_seconds > 3600
        annotations:
          summary: "A file has waited on {{ $labels.instance }} for over an hour."

      - alert: SieveBacklogIsLarge
        expr: sieve_watch_backlog_files > 10000
        for: 30m
        annotations:
          summary: "{{ $value }} files wait on {{ $labels.instance }}."

      # For a folder that gets a file every day. The time is 0 until a watcher's first success, so the rule waits.
      - alert: SieveWatcherIsSilent
        expr: time() - sieve_watch_last_success_timestamp_seconds > 26 * 3600
        for: 2h
        annotations:
          summary: "{{ $labels.instance }} has delivered nothing for over a day."

      # For a server that gets a backup every night. A run with nothing new still counts its skipped files.
      - alert: SieveNoBackupArrived
        expr: sum without (status) (increase(sieve_files_total{direction="received",status!="failed"}[26h])) == 0
        for: 2h
        annotations:
          summary: "{{ $labels.instance }} has been offered no file for over a day."

      - alert: SieveFilesFail
        expr: increase(sieve_files_total{direction="received",status="failed"}[1h]) > 0
        annotations:
          summary: "{{ $labels.instance }} could not store some files. The audit log names them."

      - alert: SieveHookFails
        expr: increase(sieve_hook_failures_total[1h]) > 0
        annotations:
          summary: "The hook on {{ $labels.instance }} failed. The audit log's hook-failed lines name the files."
