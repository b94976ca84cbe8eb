! The iterations of an INDEPENDENT loop may share a mapped NEW array, and keep their order for it.
! PROCS: 1 3
! FLAGS: -w
program mapped_new
  implicit none
  integer, parameter :: m = 18, n = 140
  integer :: a(m,n), b(m,n), at(n), own(n), i, j
!HPF$ DISTRIBUTE (*,BLOCK) :: a, b
!HPF$ ALIGN (j) WITH a(*,j) :: own, at

  forall (i = 1:m, j = 1:n) a(i,j) = mod(i * i + 3 * j, 17)
  forall (j = 1:n) at(j) = mod(7 * j, n) + 1
  b = 0
!HPF$ INDEPENDENT, NEW(own, j)
  do i = 1, m
    do j = 1, n
      own(j) = a(i,j) + j
    end do
    do j = 1, n - 1
      b(i,j) = own(j+1) - 2 * own(j)
    end do
  end do
  print '(24i5)', b
!HPF$ INDEPENDENT, NEW(own, j)
  do i = 1, m
    do j = 1, n
      own(at(j)) = a(i,j)
    end do
    do j = 1, n
      b(i,j) = own(j) + own(at(j))
    end do
  end do
  print '(24i5)', b
  call with_work_array
contains
  ! hpfc must not distribute a work array that the directive forgets.
  subroutine with_work_array
    integer :: pairs(2,n), i, j

    pairs = 1
!HPF$ INDEPENDENT
    do i = 1, m
      do j = 1, n
        pairs(1,j) = a(i,j) + j
        pairs(2,j) = a(i,j) * i
      end do
      do j = 1, n - 1
        b(i,j) = pairs(1,j+1) - pairs(2,j)
      end do
    end do
    print '(24i5)', b
  end subroutine
end program
