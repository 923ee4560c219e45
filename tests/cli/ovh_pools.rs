//! The finer settings of a managed Kubernetes cluster's node pools.
