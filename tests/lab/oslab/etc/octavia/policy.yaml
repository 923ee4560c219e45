# A project's member needs no load-balancer_member role.
load-balancer:member_and_owner: rule:project-member
