"""What surrounds a networkx model.

solve     runs a model file, on an endless board in ever wider windows
build     calls the file's builder, and checks what it gives
grow      the loop with which a model may grow just enough of a vast graph
weights   the edges' costs as whole numbers
paths     the best paths, and the routes that they stand for
frontier  the proof that no route beyond the graph is better
nodes     the nodes as plain values, for a result or for GraphML
"""
