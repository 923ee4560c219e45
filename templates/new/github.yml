# Fails when the generated Terraform is behind the inventory. It needs no cloud credentials.
# Set the repository variable SCAFFOLD_GIT_URL to the git URL that you install scaffold from.
name: scaffold

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: cargo install --locked --git "${SCAFFOLD_GIT_URL:?set this repository variable}" scaffold
        env:
          SCAFFOLD_GIT_URL: ${{ vars.SCAFFOLD_GIT_URL }}
      - run: scaffold generate --check
