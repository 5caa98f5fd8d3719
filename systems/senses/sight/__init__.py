"""How an eye's picture is made: culling, two renderers, and the retina that turns pixels into inputs."""
