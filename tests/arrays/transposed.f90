! TRANSPOSE with an ORDER, which may be known only at run time.
! PROCS: 1 4
! FLAGS: -O1 -Werror=replicated
! OUTPUT: 5 3 4 | 234 0
! OUTPUT: 4 3 5 | 234
program transposed
  implicit none
  integer :: a(3,4,5), b(5,3,4), order(3), i, j, k
  integer, allocatable :: c(:,:,:)
!HPF$ DISTRIBUTE (*,BLOCK,BLOCK) :: a, b, c

  forall (i = 1:3, j = 1:4, k = 1:5) a(i,j,k) = 100*i + 10*j + k
  b = transpose(a, [3, 1, 2])
  print 1, shape(transpose(array=a, order=[3, 1, 2])), b(4,2,3), count(transpose(b, [2, 3, 1]) /= a)
  order = [2, 1, 3 + command_argument_count()]
  c = transpose(a, order)
  print 1, shape(c), c(3,2,4)
1 format (3(i0,1x),'|',2(1x,i0))
end program
