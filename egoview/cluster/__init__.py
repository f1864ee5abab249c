"""From an embedding to clusters and a 2D map: PCA, k-means, Viterbi smoothing, a divisive tree, and t-SNE.

scikit-learn is slow to load, so it is imported only to fit.
"""

from egoview.cluster.clusters import Clusters, load_clusters, splice_starts
from egoview.cluster.fitting import fit_clusters
from egoview.cluster.flat import kmeans_labels
from egoview.cluster.layout import fit_map
from egoview.cluster.mixing import cluster_views

__all__ = ["Clusters", "cluster_views", "fit_clusters", "fit_map", "kmeans_labels", "load_clusters", "splice_starts"]
