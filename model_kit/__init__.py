"""What all the models need: device and precision, the Trainer fixes, compact shipped weights.

Import its modules by name; several load torch.
"""
