"""Learners around learners: filtering, resampling, tuning, costs and HBA."""
