# Fails when the generated Terraform is behind the inventory. It needs no cloud credentials.
# Set the CI/CD variable SCAFFOLD_GIT_URL to the git URL that you install scaffold from.
scaffold:
  image: rust:1
  script:
    - cargo install --locked --git "${SCAFFOLD_GIT_URL:?set this CI/CD variable}" scaffold
    - scaffold generate --check
