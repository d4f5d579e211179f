"""Estimation of distribution with an ILP-assisted deep belief network (Saikia and others, 2016).

The method is patented (CA2967641C, JP6403834B2), so nothing but `author optimize` may depend on this package.
"""
