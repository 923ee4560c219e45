#cloud-config
write_files:
  - path: /etc/default/edge
    content: |
      SITE={account}/{region}
      MONITOR={monitor}
