//! The output `ansible_inventory`, read by the real Ansible.
