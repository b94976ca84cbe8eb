! Arrays of nearly the same bounds are cut alike.
! PROCS: 2 5
! FLAGS: -O1 -Werror=replicated
program staggered
  implicit none
  integer :: p(0:41,0:35), u(41,34), v(40,35), shifted(2:43,0:35)
!HPF$ DISTRIBUTE (BLOCK,BLOCK) :: p, u, v, shifted
  integer :: i, j

  forall (i = 0:41, j = 0:35) p(i,j) = mod(i*i + 3*j, 11)
  u = p(1:,1:34) - p(:40,1:34)
  v = p(1:40,1:) - p(1:40,:34)
  p(1:40,1:34) = u(2:,:) - u(:40,:) + 2*(v(:,2:) - v(:,:34))
  shifted = p
  print *, sum(u*u), sum(v*v), sum(shifted*p), p(21,18), u(41,34), shifted(43,35)
end program
