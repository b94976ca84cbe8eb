! An inner loop that is left early runs in vectors, also if its index is used afterwards.
! PROCS: 1 3
! FLAGS: -Werror=replicated
! DUMP-NOT cp: scalar
program escape
  implicit none
  integer, parameter :: m = 19, n = 5, depth = 7
  integer :: t(m,n,depth), found(m,n), back(m,n), i, j, k, z, top
!HPF$ DISTRIBUTE t(*,BLOCK,*)
!HPF$ ALIGN (i,j) WITH t(i,j,*) :: found, back

  forall (i = 1:m, j = 1:n, k = 1:depth) t(i,j,k) = mod(i * k + j * j + k * k, 11)
  do top = 0, depth, depth
    do j = 1, n
      do i = 1, m
        do k = 1, top
          if (t(i,j,k) == 3) cycle
          if (t(i,j,k) < 2) exit
        end do
        found(i,j) = k
        z = i + j
        do k = 12, 1, -2
          z = mod(5 * z + k, 13)
          if (z == 4) exit
        end do
        back(i,j) = 100 * k + z
      end do
    end do
    print '(19i5)', found, back
  end do
end program
