#cloud-config
packages: [nginx]
runcmd:
  - echo "ready on ${HOSTNAME}" > /etc/motd
