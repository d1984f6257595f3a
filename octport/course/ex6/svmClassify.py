lazy from sklearn.svm import SVC  # from the extra "course"

from octport.course.arguments import Matrix, Vector, shapes


@shapes(K="m m", y="m", K_new="k m")
def svmClassify(K: Matrix, y: Vector, C: float, K_new: Matrix) -> Vector:
    """Train a support vector machine, and give its labels, 0 or 1, for new examples.

    K is the (m, m) kernel of the training examples, y is (m,) with labels 0 and 1, C weighs the
    errors, and K_new is the (k, m) kernel of new against training examples. The result is (k,).
    """
    model = SVC(C=C, kernel="precomputed", tol=1e-7).fit(K, y)
    # On the boundary, to within the solver's accuracy, counts as 0.
    return (model.decision_function(K_new) > 1e-4).astype(float)
